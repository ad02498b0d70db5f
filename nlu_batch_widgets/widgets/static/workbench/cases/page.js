/** @param {import("../page.js").Page} page */
export async function casesPage(page) {
  page.element.append("");
}
