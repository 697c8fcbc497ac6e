// What the search knows about the words of a query.
window.linbook.search = {
  // Words that say nothing about the subject.
  fillers: new Set(
    `a about an and are as at be between by can chapter could did difference do does explain for from get gets
    getting give gives had has have how i if in into is it its me my of on or should so than that the their there this to too use
    using versus vs was we what when where which why will with work works would you your`.split(/\s+/),
  ),
  CHINESE_FILLERS: /为什么|什么|怎么办|怎么|如何|区别|原理|推导|[的是和与要吗呢]/g,
  NEGATION: /\b(?:does|do|did|is|are|wo|ca)n['’]?t\b/g,
  // American to British. A rule applies only if it gives a word of the book.
  britishSpellings: [
    [/([iy])z(?=[aei])/, "$1s"],
    [/ter(s?)$/, "tre$1"],
    [/ter(ed|ing)$/, "tr$1"],
    [/(?<=...)or(s|ed|ing)?$/, "our$1"],
    [/(?<=..[ae])l(ed|ing)$/, "ll$1"],
    [/gram(s?)$/, "gramme$1"],
    [/^gray$/, "grey"],
  ],
  // The book prints these as symbols.
  symbols: new Map(Object.entries({ lambda: "λ", eta: "η", theta: "θ", sigma: "σ", kappa: "κ", mu: "μ" })),
};
