import { expect, test } from "vitest";
import { commandFor, parseEntry } from "../../src/backends/linux/apps/desktop-entries";
import { anyText, fc } from "./property";

const entry = (exec: string, ...lines: string[]) =>
  parseEntry(
    "org.example.Notes",
    ["[Desktop Entry]", "Type=Application", "Name=Notes", `Exec=${exec}`, ...lines].join("\n"),
  );

test("an entry is read from its main group, without translations, comments or actions", () => {
  const lines = ["# Exec=no", "Name[de]=Notizen", "StartupWMClass=NotesApp", "[Desktop Action new]", "Exec=other"];
  expect(entry("/usr/bin/Notes --mode=a;b %U", ...lines)).toMatchObject({
    name: "Notes",
    command: ["/usr/bin/Notes", "--mode=a;b", "%U"],
    program: "notes",
    windowClass: "NotesApp",
    listed: true,
  });
});

test("quotes and escapes in Exec give one word", () => {
  expect(entry(String.raw`"/opt/My Notes/notes" "say \\"hi\\""`)?.command).toEqual(["/opt/My Notes/notes", 'say "hi"']);
});

test("what is hidden or no application is no entry, and what needs a terminal is not listed", () => {
  expect(entry("notes", "Hidden=true")).toBeUndefined();
  expect(parseEntry("link", "[Desktop Entry]\nType=Link\nName=A\nExec=a")).toBeUndefined();
  expect(parseEntry("empty", "")).toBeUndefined();
  for (const line of ["NoDisplay=true", "Terminal=true"]) expect(entry("notes", line)?.listed).toBe(false);
});

test("a program that only runs others does not name the app", () => {
  for (const exec of ["env A=1 notes", "/usr/bin/python3.12 notes.py", "flatpak run org.example.Notes"])
    expect(entry(exec)).toMatchObject({ program: undefined });
});

test.each([
  ["notes %F", ["/a", "/b"], ["notes", "/a", "/b"]],
  ["notes %u", [], ["notes"]],
  ["notes --open=%f %i %c 100%%", ["/a"], ["notes", "--open=/a", "Notes", "100%"]],
  ["notes %f", ["/a", "/b"], undefined],
  ["notes", ["/a"], undefined],
])("Exec=%s with %j runs %j", (exec, files, command) => {
  expect(commandFor(entry(exec)!, files)).toEqual(command);
});

test("a file's name stays one word, whatever is in it", () => {
  fc.assert(
    fc.property(fc.oneof(anyText(), fc.constantFrom("%f %c", "$& $(date)")), (file) => {
      expect(commandFor(entry("notes %U")!, [file])).toEqual(["notes", file]);
      expect(commandFor(entry("notes --open=%f")!, [file])).toEqual(["notes", `--open=${file}`]);
    }),
  );
});
