/** @param {import("../page.js").Page} page */
export async function resultsPage(page) {
  page.element.append("");
}
