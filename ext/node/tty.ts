// `node:tty`.

import { op_process } from "ext:ops";
import { defineLazy } from "../base/lazy.ts";
import defer * as input from "./tty/input.ts";
import defer * as output from "./tty/output.ts";

const tty = { isatty: (fd: number): boolean => Number.isInteger(fd) && op_process("isatty", fd) };

defineLazy(tty, "ReadStream", () => input.ReadStream);
defineLazy(tty, "WriteStream", () => output.WriteStream);

export default tty;
