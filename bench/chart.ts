import type { Table } from "./suite";

const [WIDTH, LEFT, RIGHT, TOP, ROW, BAR] = [820, 230, 680, 64, 36, 12];
/** Each has a contrast of 3:1 or more with both white and a dark page, so the chart needs no background. */
const [INK, OURS, THEIRS] = ["#767f89", "#2f81f7", "#c9741a"];

function label(x: number, y: number, text: string, attributes = ""): string {
  const escaped = text.replaceAll("`", "").replace(/[&<]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${x.toFixed(1)}" y="${y}" ${attributes}>${escaped}</text>`;
}

/** Our time and cua-driver's for each row of a scoreboard, as an SVG of bars on a log scale. */
export function speedChart([heading = [], ...rows]: Table): string {
  const series = [
    { name: "Deskhand", colour: OURS },
    { name: "cua-driver", colour: THEIRS },
  ];
  const cell = (row: string[], column: string): string => row[heading.indexOf(column)] ?? "";
  const powers = rows.flatMap((row) => series.map(({ name }) => Math.log10(Number(cell(row, name)))));
  const [least, most] = [Math.ceil(Math.min(...powers)) - 1, Math.max(...powers)];
  const xOf = (ms: number): number => LEFT + ((Math.log10(ms) - least) / (most - least)) * (RIGHT - LEFT);
  const bottom = TOP + rows.length * ROW;

  const grid = Array.from({ length: Math.floor(most) - least + 1 }, (_, step) => {
    const ms = 10 ** (least + step);
    const line = `<path d="M${xOf(ms).toFixed(1)} ${TOP - 8}V${bottom}" stroke="${INK}" stroke-opacity="0.25"/>`;
    return line + label(xOf(ms), bottom + 18, ms < 1_000 ? `${ms} ms` : `${ms / 1_000} s`, 'text-anchor="middle"');
  });
  const legend = series.map(({ name, colour }, index) => {
    const x = LEFT + index * 110;
    return `<rect x="${x}" y="22" width="${BAR}" height="${BAR}" rx="2" fill="${colour}"/>${label(x + 18, 33, name)}`;
  });
  const bars = rows.flatMap((row, index) => {
    const y = TOP + index * ROW;
    const pair = series.map(({ name, colour }, place) => {
      const [end, top] = [xOf(Number(cell(row, name))), y + place * (BAR + 2)];
      const bar = `<rect x="${LEFT}" y="${top}" width="${(end - LEFT).toFixed(1)}" height="${BAR}" rx="2" fill="${colour}"/>`;
      return bar + label(end + 5, top + 10, cell(row, name), 'font-size="11"');
    });
    const [ratio = ""] = cell(row, "Ratio").split(",");
    return [
      label(LEFT - 12, y + 18, cell(row, "Operation"), 'text-anchor="end"'),
      ...pair,
      label(WIDTH - 16, y + 18, ratio, 'text-anchor="end" font-weight="bold"'),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom + 32}" viewBox="0 0 ${WIDTH} ${bottom + 32}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="${INK}">`,
    "<title>Milliseconds per operation, Deskhand against cua-driver, on a log scale</title>",
    label(LEFT - 12, 33, "Milliseconds, log scale", 'text-anchor="end" font-weight="bold"'),
    label(WIDTH - 16, 33, "Their time over ours", 'text-anchor="end" font-weight="bold"'),
    ...legend,
    ...grid,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
