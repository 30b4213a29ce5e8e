/** A PDF with one line of text on each page. Readers rebuild the table of offsets that it lacks. */
export function pdfOf(lines, trailer = "") {
  const pages = lines.flatMap((line, index) => {
    const stream = `BT /F 9 Tf 20 100 Td (${line}) Tj ET`;
    const font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
    return [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]${font}/Contents ${4 + index * 2} 0 R>>`,
      `<</Length ${stream.length}>>stream\n${stream}\nendstream`,
    ];
  });
  const kids = lines.map((_, index) => `${3 + index * 2} 0 R`).join(" ");
  const objects = ["<</Type/Catalog/Pages 2 0 R>>", `<</Type/Pages/Kids[${kids}]/Count ${lines.length}>>`, ...pages];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF\n`);
}
