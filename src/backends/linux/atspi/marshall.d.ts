declare module "dbus-native/lib/message" {
  import type { Message } from "dbus-native";

  export function marshall(message: Message): Buffer;
}
