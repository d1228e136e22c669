import type { Page } from '@playwright/test'
import type { Run } from '../../lib/report/runs/get-run'
import { noticeLines, THREE_FLAWS } from '../../test/notices'
import { type SessionApi, sessionApi } from './session-api'

// An invented organisation's work, for what needs pages with something on them.

const DAY_MS = 86_400_000
const LEDGER = `host,ip,product,version,internet_facing,criticality,owner
shop-web-01,10.0.0.11,Vendure,3.5.6,yes,critical,Shop team
shop-web-02,10.0.0.12,Vendure,3.6.2,yes,critical,Shop team
shop-test,10.0.9.21,Vendure,,no,low,Shop team
search-01,10.0.1.31,log4j-core,2.14.1,no,high,Platform team
gateway,10.0.0.2,nginx,1.24.0,yes,critical,Platform team
`
const LETTERHEAD = {
  name: '示例单位',
  numberPrefix: '示例',
  signer: '示例签发人',
  contactName: '示例联系人',
  contactPhone: '0000-0000',
}
const WORDING = { scope: '本单位全部生产系统', nextSteps: '由电商组于本周内完成升级并复查' }

const dayIn = (days: number): string => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10)

export async function setLetterhead(admin: Page): Promise<void> {
  await admin.goto('/settings/letterhead')
  for (const [name, text] of Object.entries(LETTERHEAD)) await admin.locator(`input[name=${name}]`).fill(text)
  await admin.getByRole('button', { name: 'Save' }).click()
  await admin.getByText('Saved.').waitFor()
}

export async function addLedger({ upload }: SessionApi, moreRows = ''): Promise<string> {
  return (await upload('/inventories?name=Production', { name: 'ledger.csv', text: LEDGER + moreRows })).id
}

export function openQuestion(run: Run, nodeId: string): string {
  const found = run.questions.find((each) => each.nodeId === nodeId && each.state === 'open' && !each.unitId)
  if (!found) throw new Error(`The run is not asking ${nodeId}.`)
  return found.id
}

export async function answerAll(api: SessionApi, start: Run, answers: Record<string, object>): Promise<Run> {
  let run = start
  for (const [nodeId, values] of Object.entries(answers))
    run = await api.send('POST', `/questions/${openQuestion(run, nodeId)}/answer?wait=60`, { values })
  return run
}

/** Waits at its first question, with hosts from the ledger. */
export function startVendure({ send }: SessionApi, inventoryId: string): Promise<Run> {
  const notice = {
    issuer: '示例主管部门',
    title: '关于开展Vendure漏洞排查的通知',
    number: '示例〔2026〕18号',
    deadline: `${dayIn(2)}T17:00`,
  }
  const input = { text: 'CVE-2026-40887', inventoryId, notice }
  return send('POST', '/runs?wait=60', { workflowId: 'vuln-triage', input })
}

export interface ExampleTriages {
  inventoryId: string
  noticeId: string
  noticeAnswerPath: string
  openRunId: string
  finishedRunId: string
  unitId: string
  answerPath: string
  editions: Record<'draft' | 'review' | 'issued', string>
}

/** `approver` is a second person, who signs off what `author` writes. */
export async function addExampleTriages(author: Page, approver: Page): Promise<ExampleTriages> {
  const api = sessionApi(author)
  const { send, upload } = api
  const inventoryId = await addLedger(api, 'a row,with,far,too,many,cells,to,be,read\n')

  const open = await answerAll(api, await startVendure(api, inventoryId), {
    ask_asset_check: { finding: 'yes', notes: 'Confirmed with the shop team.' },
    ask_compromise: { finding: 'unknown' },
  })
  const exposure = `/questions/${openQuestion(open, 'ask_exposure')}`
  await send('POST', `${exposure}/comments`, { text: 'The firewall rules are being exported.' })
  await send('POST', `${exposure}/assignment`, { due: `${dayIn(1)}T12:00` })
  const link = await send('POST', `${exposure}/links`, { days: 7 })
  const { units } = await send('POST', '/units', { text: '甲区分局\n乙区分局\n丙区分局' })
  const unitIds = units.map(({ id }: { id: string }) => id)
  await send('POST', `/runs/${open.id}/units`, { unitIds, due: `${dayIn(1)}T17:00` })
  const { questions }: Run = await send('GET', `/runs/${open.id}`)
  const ofUnit = questions.find(({ unitId }) => unitId === unitIds[1])
  await send('POST', `/questions/${ofUnit?.id}/answer`, { values: { finding: 'no' } })

  const input = { text: 'CVE-2021-44228', inventoryId }
  const log4shell = await send('POST', '/runs?wait=60', { workflowId: 'vuln-triage', input })
  const finished = await answerAll(api, log4shell, {
    ask_asset_check: { finding: 'yes' },
    ask_exposure: { finding: 'no' },
    ask_attack_traces: { finding: 'no', checked: '近30天的访问日志' },
    ask_compromise: { finding: 'no', checked: '近30天的主机告警' },
    ask_remediation: { finding: 'no' },
    ask_report: { decision: 'report' },
  })

  const text = noticeLines({ flaws: THREE_FLAWS }).join('\n')
  const notice = await upload('/notices', { name: 'notice.txt', text })
  const { runIds } = await send('POST', `/notices/${notice.id}/start`, notice.proposal)
  await send('GET', `/runs/${runIds[1]}?wait=60`)
  await send('POST', `/notices/${notice.id}/units`, { unitIds, due: `${dayIn(1)}T17:00` })
  const { links } = await send('POST', `/notices/${notice.id}/links`)

  const issued = await issueEdition(api, sessionApi(approver), finished.id)
  return {
    inventoryId,
    noticeId: notice.id,
    openRunId: open.id,
    finishedRunId: finished.id,
    unitId: unitIds[0],
    noticeAnswerPath: new URL(links[0].url).pathname,
    answerPath: new URL(link.url).pathname,
    editions: {
      draft: (await send('POST', `/runs/${runIds[1]}/editions`)).id,
      review: (await submitEdition(sessionApi(approver), open.id)).id,
      issued,
    },
  }
}

async function submitEdition({ send }: SessionApi, runId: string): Promise<{ id: string; version: number }> {
  const { id, kind, version } = await send('POST', `/runs/${runId}/editions`)
  const wording = { ...WORDING, recipient: '示例主管部门', kind, language: 'zh' }
  const written = await send('PUT', `/editions/${id}`, { ...wording, version })
  return send('POST', `/editions/${id}/submit`, { version: written.version })
}

/** Takes a report through sign-off, and returns the edition's id. */
export async function issueEdition(author: SessionApi, approver: SessionApi, runId: string): Promise<string> {
  const { id, version } = await submitEdition(author, runId)
  const approved = await approver.send('POST', `/editions/${id}/decision`, { version, approve: true })
  await author.send('POST', `/editions/${id}/issue`, { version: approved.version, serial: 12 })
  return id
}
