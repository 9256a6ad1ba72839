const LINES = 4;

// A scale has the levels of its grid lines, and gives a value's height as a share of the plot's.

export function linear(values) {
  const step = roundUp(Math.max(LINES, ...values) / LINES);
  return { levels: Array.from({ length: LINES + 1 }, (_, i) => i * step), height: value => value / (LINES * step) };
}

/** For values that lie powers of ten apart, as a median and its tail do. Anything under 1 lies on the floor. */
export function logarithmic(values) {
  const power = value => Math.log10(Math.max(1, value));
  const low = values.length > 0 ? Math.floor(power(Math.min(...values))) : 1;
  const high = Math.max(low + 2, Math.ceil(power(Math.max(...values))));
  return {
    levels: Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i)),
    height: value => (power(value) - low) / (high - low),
  };
}

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 5, 6, 8, 10].find(step => step * power >= value);
}
