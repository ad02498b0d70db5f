/** @param {import("../page.js").Page} page */
export async function importsPage(page) {
  page.element.append("");
}
