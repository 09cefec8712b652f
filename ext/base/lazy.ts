/** Defines `target[name]` as what `load` returns when it is first read. It can be assigned as usual. */
export function defineLazy(target: object, name: PropertyKey, load: () => unknown, enumerable = true): void {
  const set = function (this: object, value: unknown) {
    Reflect.defineProperty(this, name, { value, enumerable, writable: true, configurable: true });
  };
  const get = () => {
    const value = load();
    set.call(target, value);
    return value;
  };
  Object.defineProperty(target, name, { get, set, enumerable, configurable: true });
}
