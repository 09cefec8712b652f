// `util.parseArgs`.

import { codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { validateArray, validateBoolean, validateObject, validateString } from "../../base/validate.ts";
import process from "../process.ts";

interface Option {
  type: "string" | "boolean";
  short?: string;
  multiple?: boolean;
  default?: unknown;
}

interface OptionToken {
  kind: "option";
  name: string;
  rawName: string;
  index: number;
  value: string | undefined;
  inlineValue: boolean | undefined;
}

type Token =
  | OptionToken
  | { kind: "positional"; index: number; value: string }
  | { kind: "option-terminator"; index: number };
type Options = Map<string, Option>;

/** Only own properties count, so that a polluted prototype changes nothing. */
const ownProperties = (object: unknown): any => Object.assign(Object.create(null), object);
const looksLikeOption = (word: string) => word.length > 1 && word.startsWith("-");
const misuse = (code: string, message: string) => codedError(TypeError, `ERR_PARSE_ARGS_${code}`, message);

function readOption(name: string, given: unknown): Option {
  const path = `options.${name}`;
  validateObject(given, path);
  const option: Option = ownProperties(given);
  if (option.type !== "string" && option.type !== "boolean") {
    throw invalidArgType(`${path}.type`, "('string|boolean')", option.type);
  }
  if ("short" in option) {
    validateString(option.short, `${path}.short`);
    if (option.short.length !== 1) throw invalidArgValue(`${path}.short`, option.short, "must be a single character");
  }
  if ("multiple" in option) validateBoolean(option.multiple, `${path}.multiple`);
  const validate: (value: unknown, name: string) => void = option.type === "string" ? validateString : validateBoolean;
  if (option.default === undefined) return option;
  if (option.multiple) {
    validateArray(option.default, `${path}.default`);
    option.default.forEach((item, i) => validate(item, `${path}.default[${i}]`));
  } else validate(option.default, `${path}.default`);
  return option;
}

function* tokenize(args: string[], options: Options): Generator<Token> {
  let terminated = false;
  for (let next = 0; next < args.length;) {
    const index = next++;
    const word = args[index];
    const option = (name: string, rawName: string, inline: string | undefined): OptionToken => {
      const value = inline ?? (options.get(name)?.type === "string" ? (args[next++] ?? undefined) : undefined);
      return {
        kind: "option",
        name,
        rawName,
        index,
        value,
        inlineValue: value === undefined ? undefined : inline !== undefined,
      };
    };
    if (terminated || !looksLikeOption(word)) yield { kind: "positional", index, value: word };
    else if (word === "--") {
      terminated = true;
      yield { kind: "option-terminator", index };
    } else if (word.startsWith("--")) {
      const equals = word.indexOf("=", 3);
      const rawName = equals < 0 ? word : word.slice(0, equals);
      yield option(rawName.slice(2), rawName, equals < 0 ? undefined : word.slice(equals + 1));
    } else {
      // In a group of letters, the first that takes a value takes the rest of the word.
      for (let at = 1; at < word.length; at++) {
        const name = options.keys().find((long) => options.get(long)!.short === word[at]) ?? word[at];
        const takesValue = options.get(name)?.type === "string";
        yield option(name, `-${word[at]}`, (takesValue && word.slice(at + 1)) || undefined);
        if (takesValue) break;
      }
    }
  }
}

function checkUse(
  { name, rawName, value, inlineValue }: OptionToken,
  option: Option | undefined,
  positionals: boolean,
): void {
  if (option === undefined) {
    const hint =
      ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
      `as in '-- ${JSON.stringify(rawName)}`;
    throw misuse("UNKNOWN_OPTION", `Unknown option '${rawName}'${positionals ? hint : ""}`);
  }
  const spelling = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type === "boolean") {
    if (value !== undefined) throw misuse("INVALID_OPTION_VALUE", `Option '${spelling}' does not take an argument`);
  } else if (typeof value !== "string") {
    throw misuse("INVALID_OPTION_VALUE", `Option '${spelling} <value>' argument missing`);
  } else if (!inlineValue && looksLikeOption(value)) {
    const example = `'--${name}=-XYZ'${rawName.startsWith("--") ? "" : ` or '${rawName}-XYZ'`}`;
    throw misuse(
      "INVALID_OPTION_VALUE",
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use ${example}.`,
    );
  }
}

function programArguments(): string[] {
  const evaluated = process.execArgv.some((word: string) => /^(?:-e|-p|-pe|--eval|--print)(?:=|$)/.test(word));
  return process.argv.slice(evaluated ? 1 : 2);
}

export function parseArgs(given?: object): object {
  const config = ownProperties(given);
  const args = config.args ?? programArguments();
  validateArray(args, "args");
  const flag = (name: string, otherwise: boolean): boolean => {
    const value = config[name] ?? otherwise;
    validateBoolean(value, name);
    return value;
  };
  const strict = flag("strict", true);
  const allowPositionals = flag("allowPositionals", !strict);
  const allowNegative = flag("allowNegative", false);
  const declared = config.options ?? {};
  validateObject(declared, "options");
  const options: Options = new Map(Object.entries(declared).map(([name, option]) => [name, readOption(name, option)]));

  const tokens = [...tokenize(args as string[], options)];
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (!allowPositionals) {
        const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
        throw misuse("UNEXPECTED_POSITIONAL", message);
      }
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const negated = allowNegative && token.name.startsWith("no-") && token.value === undefined;
      const option = options.get(token.name) ?? (negated ? options.get(token.name.slice(3)) : undefined);
      if (strict) checkUse(token, negated && option?.type === "string" ? undefined : option, allowPositionals);
      if (negated) token.name = token.name.slice(3);
      if (token.name === "__proto__") continue;
      const value = token.value ?? !negated;
      if (option?.multiple) (values[token.name] ??= []).push(value);
      else values[token.name] = value;
    }
  }
  for (const [name, option] of options) {
    if (option.default !== undefined && name !== "__proto__") values[name] ??= option.default;
  }
  return flag("tokens", false) ? { values, positionals, tokens } : { values, positionals };
}
