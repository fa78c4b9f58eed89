import { describe, expect, test } from "vitest";
import type { InputEvent, UiNode } from "../../src/backends/backend";
import { type Consequence, ofElement, ofEvents, ofName } from "../../src/service/actions/consequences";
import { tap } from "../../src/service/actions/keys";
import { elementsIn, node } from "./samples";

const told = (consequences: Consequence[]): string[] =>
  consequences.map((each) => (each.kind === "risk" ? each.name : each.selection ? "(selection)" : "(clipboard)"));
const setOff = (events: InputEvent[], ...nodes: UiNode[]): string[] =>
  told(ofEvents(events, elementsIn(...nodes), { keys: new Set() }, "ctrl"));

describe("a name", () => {
  test.each([
    "Pay now",
    "BUY",
    "Place your order",
    "Check out",
    "Send…",
    "Transfer €20",
    "Delete all",
    "Move to Trash",
    "Jetzt kaufen",
    "Löschen",
    "Envoyer",
    "Eliminar",
    "Удалить",
    "立即支付",
    "削除する",
    "삭제",
  ])("such as %j is risky", (name) => expect(told(ofName(name))).toEqual([name]));

  test.each(["", "Save", "Sender", "Payload", "Deleted items", "Buyer's guide", "Sort order", "Undelete"])(
    "such as %j is not",
    (name) => expect(ofName(name)).toEqual([]),
  );

  test("such as Paste reads the clipboard", () => expect(told(ofName("Paste Special…"))).toEqual(["(clipboard)"]));
});

test.each<[string, UiNode, string[]]>([
  ["a button", node("button", "Send"), ["Send"]],
  ["an icon with a tooltip", node("button", "", { hint: "Delete" }), ["Delete"]],
  ["a disabled button", node("button", "Send", { states: ["disabled"] }), []],
  ["a field", node("textbox", "Send to"), []],
  ["a native label", node("text", "Send"), []],
  ["a web page's short text", node("document", "Shop", { children: [node("text", "Buy now")] }), ["Buy now"]],
  [
    "a web page's sentence",
    node("document", "Shop", { children: [node("text", "People who buy this also like that")] }),
    [],
  ],
])("activating %s", (_, root, expected) => expect(told(ofElement(elementsIn(root).at(-1)))).toEqual(expected));

describe("the pointer", () => {
  const bounds = { x: 10, y: 10, width: 50, height: 20 };
  const buy = node("button", "Buy", { bounds });
  const press = (x: number, button: "left" | "right" | "middle" = "left", down = true): InputEvent[] => [
    { kind: "move", x, y: 15 },
    { kind: "button", button, down },
  ];

  test("sets off what is under its left button, going down or up", () => {
    expect([press(20), press(20, "left", false)].map((events) => setOff(events, buy))).toEqual([["Buy"], ["Buy"]]);
    expect([press(70), press(20, "right")].flatMap((events) => setOff(events, buy))).toEqual([]);
  });

  test("sets off a menu's item with any button, and not what the menu covers", () => {
    expect(setOff(press(20, "right"), buy, node("menuitem", "Delete", { bounds }))).toEqual(["Delete"]);
    expect(setOff(press(20), buy, node("menuitem", "Open", { bounds }))).toEqual([]);
  });

  test("pastes the selection with its middle button", () =>
    expect(setOff(press(70, "middle"))).toEqual(["(selection)"]));

  test("is remembered from one piece of input to the next", () => {
    const hands = { keys: new Set<string>() };
    expect(press(20).flatMap((event) => told(ofEvents([event], elementsIn(buy), hands, "ctrl")))).toEqual(["Buy"]);
  });
});

describe("keys", () => {
  const field = node("textbox", "Amount", { states: ["focused"] });
  const notes = node("textbox", "Notes", { states: ["focused", "multiline"] });
  const pay = node("button", "Pay", { states: ["default"] });
  const form = (...children: UiNode[]): UiNode =>
    node("group", children[0]?.name ?? "", { states: ["form"], children });

  test.each<[string, InputEvent[], UiNode[], string[]]>([
    ["Enter in a field", tap("enter"), [field, pay], ["Pay"]],
    ["Space in a field", tap("space"), [field, pay], []],
    ["Enter in a text of several lines", tap("enter"), [notes, pay], []],
    ["ctrl+Enter there", tap("ctrl", "enter"), [notes, pay], ["Pay"]],
    ["Space on a button", tap("space"), [node("button", "Send", { states: ["focused"] })], ["Send"]],
    ["Enter on a harmless button", tap("enter"), [node("button", "Back", { states: ["focused"] }), pay], []],
    ["Enter in a web form", tap("enter"), [form(field, node("button", "Buy")), form(node("button", "Send"))], ["Buy"]],
    ["Enter in a menu", tap("enter"), [node("menuitem", "Delete", { states: ["selected"] })], ["Delete"]],
    ["a mnemonic", tap("alt", "p"), [pay], ["Pay"]],
    ["a plain letter", tap("p"), [field, pay], []],
    ["ctrl+v", tap("ctrl", "v"), [], ["(clipboard)"]],
    ["v after ctrl went up", [...tap("ctrl"), ...tap("v")], [], []],
    ["shift+Insert", tap("shift", "insert"), [], ["(clipboard)", "(selection)"]],
    ["a text that tabs away and presses", [{ kind: "text", text: "5\t " }], [field, node("button", "Buy")], ["Buy"]],
  ])("%s", (_, events, nodes, expected) => expect(setOff(events, ...nodes)).toEqual(expected));
});
