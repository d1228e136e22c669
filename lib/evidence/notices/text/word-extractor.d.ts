// The parts of word-extractor that doc.ts builds on. It publishes no types for them.

declare module 'word-extractor/lib/buffer-reader.js' {
  export default class BufferReader {
    constructor(bytes: Buffer)
  }
}

declare module 'word-extractor/lib/word-ole-extractor.js' {
  type Story = 'Annotations' | 'Endnotes' | 'Footers' | 'Footnotes' | 'Headers' | 'Textboxes'
  type Options = { filterUnicode?: boolean; includeHeadersAndFooters?: boolean }

  export default class WordOleExtractor {
    _pieces: { text: string }[]
    _boundaries: { ccpText: number }
    extract(reader: unknown): Promise<Record<`get${Story}`, (options?: Options) => string>>
    extractWordDocument(container: unknown, stream: Buffer): Promise<unknown>
    writeCharacterProperties(stream: Buffer, table: Buffer): void
  }
}
