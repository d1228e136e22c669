import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { generatePages } from './docs/pages'

for (const [file, text] of Object.entries(await generatePages())) {
  mkdirSync(path.dirname(file), { recursive: true })
  writeFileSync(file, text)
  console.log(`Wrote ${file}`)
}
