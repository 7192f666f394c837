/** Errors that are shown to the user. */

import type { Button } from "./notifications";

/** An expected error. `message` is written for the user, and `buttons` help to fix the cause. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly buttons: Button[] = [],
  ) {
    super(message);
  }
}

/** Returns the first line of the message of `error`, which omits any stack trace. */
export function getErrorMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.split("\n")[0] ?? "";
}

/** Returns the buttons to show with `error`. Only a `UserError` has any. */
export function getErrorButtons(error: unknown): Button[] {
  return error instanceof UserError ? error.buttons : [];
}
