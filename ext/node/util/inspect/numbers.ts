/** A number or bigint as a literal. With `separate`, its digits are in groups of three. */
export function numberLiteral(value: number | bigint, separate = false): string {
  const text = typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : `${value}`;
  if (!separate || text.includes("e")) return text;
  return text.replace(/(\.?)(\d+)/g, (_, point: string, digits: string) => {
    const first = point ? 3 : digits.length % 3 || 3;
    return point + digits.slice(0, first) + digits.slice(first).replace(/\d{1,3}/g, "_$&");
  });
}
