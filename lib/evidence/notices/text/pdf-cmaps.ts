// Chinese PDFs often name one of Adobe's character maps and embed none, and unpdf ships without them.
// Only text is wanted, never glyphs, so stand-ins will do: they lead from a code to a made-up glyph number
// and from there to the right character. ASCII keeps its true numbers, by which its widths are listed.

const ASCII_OFFSET = 0x1f
/** Below this the numbers are Adobe's own, for GB 2312; from here on a character is its own number. */
const OWN_NUMBERS = 0x2000
/** Where the few characters between ASCII and `OWN_NUMBERS` go, such as × and ·. */
const SPARE_NUMBERS = 0xd800
const FIRST_HANZI = 940

const hex = (value: number, digits = 4): string => `<${value.toString(16).padStart(digits, '0')}>`
const block = (kind: string, lines: string[]): string =>
  `${lines.length} begin${kind}\n${lines.join('\n')}\nend${kind}\n`
const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, index) => from + index)

function doubleBytes(leads: number[], trails: number[]): { code: number; character: number }[] {
  const decoder = new TextDecoder('gb18030')
  return leads.flatMap((lead) =>
    trails.map((trail) => ({
      code: lead * 256 + trail,
      character: decoder.decode(Uint8Array.of(lead, trail)).charCodeAt(0),
    })),
  )
}

function fromUnicode(): string {
  return (
    block('codespacerange', ['<0000> <ffff>']) +
    block('cidrange', [
      '<0020> <007e> 1',
      `<0080> <07ff> ${SPARE_NUMBERS + 0x80}`,
      `${hex(OWN_NUMBERS)} <ffff> ${OWN_NUMBERS}`,
    ])
  )
}

function fromGbk(): string {
  const characters = doubleBytes(range(0x81, 0xfe), range(0x40, 0xfe)).map(
    ({ code, character }) => `${hex(code)} ${character < 0x800 ? SPARE_NUMBERS + character : character}`,
  )
  return (
    block('codespacerange', ['<00> <80>', '<8140> <fefe>']) +
    block('cidrange', [`<20> <7e> ${0x20 - ASCII_OFFSET}`]) +
    block('cidchar', characters)
  )
}

function toUnicode(): string {
  const trails = range(0xa1, 0xfe)
  // The last five places of row D7 are empty, and have no number.
  const hanzi = doubleBytes(range(0xb0, 0xf7), trails).filter(({ code }) => code < 0xd7fa || code > 0xd7fe)
  const numbered = (first: number, list: { character: number }[]): string[] =>
    list.map(({ character }, index) => `${hex(first + index)} ${hex(character)}`)
  const pages = range(OWN_NUMBERS >> 8, 0xff).map((page) => {
    const start = page << 8
    const spare = start >= SPARE_NUMBERS && start < SPARE_NUMBERS + 0x800
    return `${hex(start)} ${hex(start + 255)} ${hex(spare ? start - SPARE_NUMBERS : start)}`
  })
  return (
    block('codespacerange', ['<0000> <ffff>']) +
    block('bfrange', ['<0001> <005f> <0020>', '<032e> <038b> <0021>', ...pages]) +
    block('bfchar', [
      ...numbered(96, doubleBytes([0xa1], trails)),
      ...numbered(262, doubleBytes([0xa3], trails)),
      ...numbered(FIRST_HANZI, hanzi),
    ])
  )
}

const MAPS: [RegExp, () => string][] = [
  [/^Adobe-GB1-UCS2/, toUnicode],
  [/^UniGB-(UCS2|UTF16)-/, fromUnicode],
  [/^GB(K|Kp|K2K|pc)?-(EUC-)?[HV]/, fromGbk],
]

/** In the shape that PDF.js asks for its data files. It leaves out text whose map is missing, and tells nobody. */
export function chineseCMaps(onMissing: () => void): object {
  return class {
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
      const write = kind === 'cMapUrl' && MAPS.find(([name]) => name.test(filename))?.[1]
      if (write) return new TextEncoder().encode(`begincmap\n${write()}endcmap\n`)
      if (kind === 'cMapUrl') onMissing()
      throw new Error(`There is no ${filename}.`)
    }
  }
}
