import { figure, type Table } from "../suite";
import type { Standing } from "./contest";

const HEADING = ["Operation", "Deskhand", "cua-driver", "computer-use-mcp", "Ratio", "Target", "Met", "Remark"];

const times = (ratio: number): string => `${ratio < 1 ? ratio.toFixed(2) : figure(ratio)}x`;

function cells({ row: { name, target }, ms, remarks }: Standing): string[] {
  const ours = ms.Deskhand ?? Number.NaN;
  const ratios: string[] = [];
  const goals: { text: string; met: boolean }[] = [];
  for (const peer of ["cua-driver", "computer-use-mcp"] as const) {
    const [ratio, least] = [(ms[peer] ?? Number.NaN) / ours, target[peer]];
    if (least || peer === "cua-driver") ratios.push(times(ratio));
    if (least) goals.push({ text: `${least}x`, met: ratio >= least });
  }
  if (target.ms) goals.push({ text: `under ${target.ms} ms`, met: ours < target.ms });
  const verdict = goals.every(({ met }) => met) ? "yes" : "no";
  return [
    name,
    ...[ours, ms["cua-driver"], ms["computer-use-mcp"]].map((time) => (time === undefined ? "" : figure(time))),
    ratios.join(", "),
    goals.map(({ text }) => text).join(", "),
    goals.length > 0 ? verdict : "",
    remarks.join("; "),
  ];
}

export function scoreboard(standings: Standing[]): Table {
  return [HEADING, ...standings.map(cells)];
}
