/** Where the reader is. On a page of its own that is in the address, so reload, Back and links work. */

/** @typedef {{page: string, suite?: number} & Record<string, any>} Place Its values are numbers or words. */

/** @type {Place} */
export const HOME = { page: "suites" };

export const ownsAddress = () => "voila" in document.body.dataset;

/** @param {Place} place */
export function addressOf({ page, ...rest }) {
  const given = Object.entries(rest).filter(([, value]) => value != null);
  return `#${page}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** @returns {Place} */
export function placeInAddress() {
  if (!ownsAddress() || !location.hash) return HOME;
  const [page, query] = location.hash.slice(1).split("?");
  const values = [...new URLSearchParams(query)].map(([key, text]) => [key, /^(0|[1-9]\d{0,14})$/.test(text) ? Number(text) : text]);
  return { ...Object.fromEntries(values), page };
}
