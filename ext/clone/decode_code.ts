// Writes the code that reads the objects of one shape. `decode.ts` supplies what it refers to.

const { Function } = globalThis;
const { stringify } = JSON;

/**
 * Each field has its own copy of the tests, so V8 learns what that field holds, keeps only that
 * branch, and inlines the reader of a nested object.
 */
const readField = (name: string) => `
  let ${name};
  word = words[at++];
  if ((word & 1) === 0) ${name} = word >> 1;
  else if (word === 3) ${name} = data.getFloat64((at += 2) * 4 - 8, true);
  else if ((word & 127) === 5) ${name} = latin1(words, at, word >>> 7), at += ((word >>> 7) + 3) >> 2;
  else if ((word & 127) === 1) ${name} = constants[word >>> 7];
  else {
    inbox.at = at;
    if ((word & 127) === 15) ${name} = builderOf(word >>> 7)();
    else if ((word & 127) === 19) ${name} = readArray(word >>> 7);
    else ${name} = readUncommon(word);
    at = inbox.at;
  }`;

export function compileBuilder(keys: string[], support: object): () => object {
  let reads = "";
  let fields = "";
  for (let i = 0; i < keys.length; i++) {
    reads += readField(`field${i}`);
    // Keys are users' text, so each is quoted. A plain `"__proto__":` would set the prototype.
    fields += `${keys[i] === "__proto__" ? '["__proto__"]' : stringify(keys[i])}: field${i},`;
  }
  const source = `"use strict";
    const { inbox, constants, latin1, builderOf, readArray, readUncommon } = support;
    return () => {
      const { words, data } = inbox;
      let word, at = inbox.at;
      ${reads}
      inbox.at = at;
      return { ${fields} };
    };`;
  return new Function("support", source)(support);
}
