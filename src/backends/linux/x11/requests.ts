/**
 * The X11 requests that we send, by the names of the protocol descriptions in xcb-proto, against which a test checks
 * them. A layout spells out the fixed fields: B, H and I are 8, 16 and 32 bits, and x is a byte of padding. In a core
 * request the first goes in the header's spare byte. Lists follow as a buffer.
 */
export const REQUESTS = {
  CreateWindow: core(1, "BIIHHHHHHII"),
  ChangeWindowAttributes: core(2, "xII"),
  GetWindowAttributes: core(3, "xI", true),
  MapWindow: core(8, "xI"),
  UnmapWindow: core(10, "xI"),
  ConfigureWindow: core(12, "xIHxx"),
  GetGeometry: core(14, "xI", true),
  QueryTree: core(15, "xI", true),
  InternAtom: core(16, "BHxx", true),
  GetAtomName: core(17, "xI", true),
  ChangeProperty: core(18, "BIIIBxxxI"),
  DeleteProperty: core(19, "xII"),
  GetProperty: core(20, "BIIIII", true),
  SetSelectionOwner: core(22, "xIII"),
  GetSelectionOwner: core(23, "xI", true),
  ConvertSelection: core(24, "xIIIII"),
  SendEvent: core(25, "BII"),
  GrabPointer: core(26, "BIHBBIII", true),
  UngrabPointer: core(27, "xI"),
  GrabKeyboard: core(31, "BIIBBxx", true),
  UngrabKeyboard: core(32, "xI"),
  GrabKey: core(33, "BIHBBBxxx"),
  UngrabKey: core(34, "BIHxx"),
  AllowEvents: core(35, "BI"),
  GrabServer: core(36, "x"),
  UngrabServer: core(37, "x"),
  QueryPointer: core(38, "xI", true),
  TranslateCoordinates: core(40, "xIIHH", true),
  SetInputFocus: core(42, "BII"),
  GetInputFocus: core(43, "x", true),
  QueryKeymap: core(44, "x", true),
  CreatePixmap: core(53, "BIIHH"),
  FreePixmap: core(54, "xI"),
  CreateGC: core(55, "xIII"),
  FreeGC: core(60, "xI"),
  ClearArea: core(61, "BIHHHH"),
  PolyFillRectangle: core(70, "xII"),
  GetImage: core(73, "BIHHHHI", true),
  CreateCursor: core(93, "xIIIHHHHHHHH"),
  QueryExtension: core(98, "xHxx", true),
  ChangeKeyboardMapping: core(100, "BBBxx"),
  GetKeyboardMapping: core(101, "xBB", true),

  "Composite.QueryVersion": extension(0, "II", true),
  "Composite.RedirectWindow": extension(1, "IBxxx"),
  "Composite.UnredirectWindow": extension(3, "IBxxx"),
  "Composite.NameWindowPixmap": extension(6, "II"),
  "DAMAGE.QueryVersion": extension(0, "II", true),
  "DAMAGE.Create": extension(1, "IIBxxx"),
  "DAMAGE.Destroy": extension(2, "I"),
  "DAMAGE.Subtract": extension(3, "III"),
  "MIT-SHM.Attach": extension(1, "IIBxxx"),
  "MIT-SHM.Detach": extension(2, "I"),
  "MIT-SHM.GetImage": extension(4, "IHHHHIBxxxII", true),
  "RANDR.GetMonitors": extension(42, "IB", true),
  "SHAPE.Rectangles": extension(1, "BBBxIHH"),
  "SHAPE.Mask": extension(2, "BBxxIHHI"),
  "SHAPE.GetRectangles": extension(8, "IBxxx", true),
  "X-Resource.QueryClientIds": extension(4, "I", true),
  "XInputExtension.XIChangeHierarchy": extension(43, "Bxxx"),
  "XInputExtension.XISetClientPointer": extension(44, "IHxx"),
  "XInputExtension.XISelectEvents": extension(46, "IHxx"),
  "XInputExtension.XIQueryVersion": extension(47, "HH", true),
  "XInputExtension.XIQueryDevice": extension(48, "Hxx", true),
  "XKEYBOARD.UseExtension": extension(0, "HH", true),
  "XKEYBOARD.SelectEvents": extension(1, "HHHHHH"),
  "XKEYBOARD.GetState": extension(4, "Hxx", true),
  "XKEYBOARD.LatchLockState": extension(5, "HBBBBBxxBH"),
  "XKEYBOARD.GetMap": extension(8, "HHHBBBBBBBBHBBBBBBxx", true),
  "XKEYBOARD.SetMap": extension(9, "HHHBBBBBBHBBHBBBBBBBBBBBBH"),
  "XTEST.FakeInput": extension(2, "BBxxIIxxxxxxxxHHxxxxxxxB"),
};

export type RequestName = keyof typeof REQUESTS;

interface Request {
  opcode: number;
  layout: string;
  hasReply: boolean;
  isCore: boolean;
}

function core(opcode: number, layout: string, hasReply = false): Request {
  return { opcode, layout, hasReply, isCore: true };
}

function extension(opcode: number, layout: string, hasReply = false): Request {
  return { opcode, layout, hasReply, isCore: false };
}

const sizeOf = (letter: string): number => (letter === "I" ? 4 : letter === "H" ? 2 : 1);

/** Little-endian, as every machine that we run on is. A negative number becomes its two's complement. */
export function packInto(view: DataView, start: number, layout: string, values: number[]): number {
  let offset = start;
  for (let index = 0, next = 0; index < layout.length; index++) {
    const letter = layout[index] as string;
    const value = letter === "x" ? 0 : (values[next++] ?? 0);
    if (letter === "I") view.setUint32(offset, value, true);
    else if (letter === "H") view.setUint16(offset, value, true);
    else view.setUint8(offset, value);
    offset += sizeOf(letter);
  }
  return offset;
}

export function pack(layout: string, ...values: number[]): Buffer {
  const buffer = Buffer.allocUnsafe([...layout].reduce((sum, letter) => sum + sizeOf(letter), 0));
  packInto(new DataView(buffer.buffer), buffer.byteOffset, layout, values);
  return buffer;
}

export function words(...values: number[]): Buffer {
  return pack("I".repeat(values.length), ...values);
}

/** A core KeyPress or KeyRelease, for a client to send. */
export function keyEvent(key: Record<"type" | "keycode" | "time" | "root" | "window" | "state", number>): Buffer {
  const SAME_SCREEN = 1;
  const { type, keycode, time, root, window, state } = key;
  return pack("BBxxIIIIxxxxxxxxHB", type, keycode, time, root, window, NONE, state, SAME_SCREEN);
}

export function wordsIn(buffer: Buffer): number[] {
  return Array.from({ length: buffer.length >> 2 }, (_, index) => buffer.readUInt32LE(index * 4));
}

// From X.h.
export const NONE = 0;
export const CURRENT_TIME = 0;
export const EVENT = {
  KeyPress: 2,
  KeyRelease: 3,
  ButtonPress: 4,
  ButtonRelease: 5,
  MotionNotify: 6,
  FocusIn: 9,
  FocusOut: 10,
  CreateNotify: 16,
  DestroyNotify: 17,
  UnmapNotify: 18,
  MapNotify: 19,
  ReparentNotify: 21,
  ConfigureNotify: 22,
  ConfigureRequest: 23,
  PropertyNotify: 28,
  SelectionClear: 29,
  SelectionRequest: 30,
  SelectionNotify: 31,
  ClientMessage: 33,
  MappingNotify: 34,
  GenericEvent: 35,
} as const;
export const MASK = {
  KeyPress: 1 << 0,
  ButtonPress: 1 << 2,
  StructureNotify: 1 << 17,
  SubstructureNotify: 1 << 19,
  SubstructureRedirect: 1 << 20,
  FocusChange: 1 << 21,
  PropertyChange: 1 << 22,
} as const;
export const CW = { BackPixel: 1 << 1, OverrideRedirect: 1 << 9, EventMask: 1 << 11, Cursor: 1 << 14 } as const;
export const CONFIGURE = { x: 1 << 0, y: 1 << 1, sibling: 1 << 5, stackMode: 1 << 6 } as const;
export const STACK = { above: 0, below: 1 } as const;
export const REVERT_TO_PARENT = 2;
export const INPUT_OUTPUT = 1;
export const IS_UNMAPPED = 0;
export const IS_VIEWABLE = 2;

// From shapeconst.h.
export const SHAPE = { set: 0, union: 1, subtract: 3, bounding: 0, input: 2 } as const;

// From composite.h.
export const REDIRECT_AUTOMATIC = 0;
