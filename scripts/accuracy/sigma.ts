import { readFileSync } from 'node:fs'
import { parseAllDocuments } from 'yaml'
import type { JsonObject } from '@/lib/base/json'
import { objectOf, textsOf } from '@/lib/base/loose-json'
import { planImport } from '@/lib/evidence/intel/import/plan'
import { readFile } from '@/lib/evidence/intel/import/read-file'
import { unpackFiles } from '@/lib/evidence/intel/import/unpack'
import { storedIntel } from '@/lib/evidence/intel/store'
import { accessLine, searchContent } from '@/test/logs'

// Takes each web-server rule that is tagged with a CVE through the import, and searches an ordinary line of
// an nginx log with it. A rule that is lost on the way, or matches that line, fails the count.

export async function countSigmaRules(files: string[], print: (line: string) => void): Promise<boolean> {
  const counts = { run: 0, listed: 0, wrong: 0 }
  for (const path of files) {
    const text = readFileSync(path, 'utf8')
    if (!text.includes('webserver')) continue
    // Told apart here without the product's own reader.
    const tagged = parseAllDocuments(text)
      .map((document) => objectOf(document.toJS()))
      .filter(({ logsource }) => objectOf(logsource).category === 'webserver')
      .filter(({ tags }) => textsOf(tags).some((tag) => tag.startsWith('cve.')))
    const imported = tagged.length > 0 ? await importRules(path) : []
    for (const { title, tags } of tagged) {
      const found = imported.find(({ rule }) => rule.title === title)
      const ids = textsOf(tags).filter((tag) => tag.startsWith('cve.'))
      const isFiled = ids.every((id) => found?.ids.includes(id.toUpperCase().replaceAll('.', '-')))
      const [outcome, why] =
        found && isFiled ? await tryRule(found.rule) : (['wrong', 'not imported'] as const)
      counts[outcome]++
      if (why) print(`${outcome === 'listed' ? 'Not run' : 'WRONG'}: ${title}: ${why}`)
    }
  }
  const total = counts.run + counts.listed + counts.wrong
  print(
    `${total} web-server rules are tagged with a CVE. On a combined log ${counts.run} run, ${counts.listed} are listed with a reason, and ${counts.wrong} are wrong.`,
  )
  return total > 0 && counts.wrong === 0
}

async function importRules(path: string): Promise<{ rule: JsonObject; ids: string[] }[]> {
  const rules = []
  const { files } = await planImport([{ path, name: path }], false)
  for await (const file of unpackFiles(files, { from: [], share: 0 })) {
    for await (const item of readFile(file)) {
      if (item.kind === 'row')
        rules.push({ rule: storedIntel.record.read(item.row.bodyJson), ids: item.row.aliases })
    }
  }
  return rules
}

async function tryRule(rule: JsonObject): Promise<['run' | 'listed' | 'wrong', string?]> {
  const { sought, notRun, total } = await searchContent([accessLine()], { ids: [], rules: [rule] })
  if (total > 0) return ['wrong', 'it matches an ordinary request']
  if (notRun[0]) return ['listed', notRun[0].reason.en]
  return sought[0]?.author ? ['run'] : ['wrong', 'it is not searched for under its author’s name']
}
