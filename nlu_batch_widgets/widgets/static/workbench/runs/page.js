/** @param {import("../page.js").Page} page */
export async function runsPage(page) {
  page.element.append("");
}
