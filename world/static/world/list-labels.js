// Hands a list's headings to admin.css. They are kept on the table, since a live list replaces its cells.
const table = document.getElementById("result_list");
table?.querySelectorAll("thead th").forEach((heading, index) => {
  const text = heading.querySelector(".text")?.textContent?.trim();
  if (text) table.style.setProperty(`--label-${index + 1}`, JSON.stringify(`${text}: `));
});

export {};
