import { expect } from 'vitest'
import { readNoticeFile } from '@/lib/evidence/notices/read-file'
import { proposalOf, readConfirmation, typeInFlaw } from '@/lib/triage/notices/confirmation'
import { readFacts } from '@/lib/triage/rules/entered'
import { component, matcherOf } from './matching'

const SIGNS = { affected: '+', not_affected: '-', unknown: '?', left_out: '∅' }
export const [A, B] = ['CVE-2099-0001', 'CVE-2099-0002']
export const TITLE = `关于Acme Gate命令执行漏洞（${A}）的通报`

/** Confirms a notice unedited. Each flaw's `judge` gives a version back after the sign of its status. */
export async function confirm(file: string | Buffer) {
  const { reading } = await readNoticeFile(Buffer.from(file))
  return readConfirmation(proposalOf(reading)).flaws.map((flaw) => {
    const matcher = matcherOf([], readFacts(typeInFlaw(flaw, reading)))
    const match = (version: string, product = 'Acme Gate') => matcher.match(component(product, version))
    const judge = (versions: string, product?: string) =>
      versions.replace(/[-+?]([^ ]+)/g, (_, each) => SIGNS[match(each, product)?.status ?? 'left_out'] + each)
    return { ...flaw, match, judge }
  })
}

export async function expectHosts(file: string | Buffer, expected: string | string[], product?: string) {
  const flaws = await confirm(file)
  expect(flaws.map(({ judge }, place) => judge([expected].flat()[place] ?? '', product))).toEqual(
    [expected].flat(),
  )
}
