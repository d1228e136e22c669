import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readDefinition } from '@/lib/workflow/definition'
import { renderText } from '@/lib/workflow/template/render'
import { validate } from '@/lib/workflow/validate/validate'
import { planText } from '../planner/plan'
import { asLiteral } from './ask-node'
import { draftOf } from './draft'

test.each([
  [
    '查一下 CVE-2021-44228 的漏洞情报，比对资产台账，研判风险，生成报告。',
    'triage.open triage.look_up intel.look_up triage.match_assets triage.verdict report',
  ],
  ['CVE-2021-44228 정보를 조회해 줘.', 'intel.look_up'],
  [
    'Look up CVE-2021-44228 and CVE-2021-45046, then match the inventory.',
    'set intel.look_up intel.look_up ask',
  ],
  ['Do not share it outside the team. Look up CVE-2021-44228.', 'ask intel.look_up note'],
  ['Look up CVE-2021-44228. Do not block it yet. Call the owner.', 'intel.look_up ask note'],
  ['Search the proxy logs for CVE-2021-44228.', 'ask'],
  ['If it is new, look up CVE-2021-44228.', 'ask'],
  ['Look up the vulnerability, match the inventory and write the report.', 'ask ask ask'],
  ['Look up CVE-2021-44228, assess the risk and write the report.', 'intel.look_up ask ask'],
])('a tool does a task only when it does all of it: %s', (text, doers) => {
  const { nodes } = draftOf(planText(text), ['inventory'])
  expect(nodes.map((node) => node.tool_name ?? node.type).join(' ')).toBe(doers)
})

test('a draft with branches has no problem, and every sentence but a stop is in a question', () => {
  const sentence = fc.constantFrom(
    'Isolate the host.',
    'Meanwhile, call the owner.',
    'Check whether it is patched.',
    'If so, close the ticket.',
    'If not, patch it.',
    'If it is a server, tell the lead.',
    'Otherwise wipe the disk.',
    'Otherwise, if it is old, replace it.',
    'Otherwise do nothing.',
    'If it is clean, stop here.',
    'Otherwise stop.',
    'Do not power off {{ it }}.',
    'The owner is abroad.',
    '如果是恶意的就封禁地址。',
    '否则关闭工单。',
    '切勿关机。',
  )
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.constantFrom(' ', '\n', '\n- ', '\n  - '), sentence), { maxLength: 8 }),
      (parts) => {
        const definition = readDefinition(draftOf(planText(`Collect the logs.${parts.flat().join('')}`), []))
        expect(validate(definition)).toEqual([])
        const prompts = definition.nodes
          .flatMap(({ prompt }) => (prompt ? renderText(prompt, {}) : []))
          .join()
        for (const [, each] of parts.filter(([, each]) => !each.includes('stop')))
          expect(prompts).toContain(each.replace('Meanwhile, ', '').slice(0, -1))
      },
    ),
    { seed: 6, numRuns: 200 },
  )
})

test.each([
  ['If no host is affected, stop here. Patch the hosts.', { yes: false, no: true, unknown: true }],
  [
    'Check if it is ours. If not, stop and tell Li. Patch the hosts.',
    { yes: true, no: false, unknown: true },
  ],
])('only the arm that stops never reaches the later steps: %s', (text, expected) => {
  const { nodes, edges } = draftOf(planText(text), [])
  const patch = nodes.find(({ name }) => name === 'Patch the hosts').id
  const reaches = (id) => id === patch || edges.some(({ from, to }) => from === id && reaches(to))
  const arms = edges.filter(({ label }) => label).map(({ label, to }) => [label, reaches(to)])
  expect(Object.fromEntries(arms)).toEqual(expected)
  expect(nodes.filter(({ prompt }) => /stop/.test(prompt))).toEqual([])
})

test('a prompt prints as it was written', () => {
  const piece = fc.constantFrom(
    '{',
    '}',
    '%',
    '#',
    '"',
    ' ',
    '\n',
    '\\',
    '-',
    'x',
    '{% raw %}',
    '{% endraw %}',
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const text = `a${pieces.join('')}z`
      expect(renderText(asLiteral(text), {})).toBe(text)
    }),
    { seed: 6, numRuns: 300 },
  )
})
