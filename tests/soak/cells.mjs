/** Counters that every thread sees, and that outlive a thread which is killed. */
export const cells = (length) => new Int32Array(new SharedArrayBuffer(4 * length));

export const sumOf = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
