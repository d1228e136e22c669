import { importInventory } from '@/lib/evidence/inventory/inventories'
import { db } from '@/lib/platform/db/client'
import { answerFlaws } from '@/lib/triage/notices/answer-flaws'
import { addNotice } from '@/lib/triage/notices/notices'
import { sendNotice } from '@/lib/triage/notices/send-notice'
import { startNotice } from '@/lib/triage/notices/start-notice'
import { noticeLines } from './notices'
import { ANALYST, drive } from './runs'

export async function listUnit(name) {
  return db().unit.upsert({
    where: { key: name.toLowerCase() },
    create: { name, key: name.toLowerCase() },
    update: {},
  })
}

export async function addLedger(csv, rest = {}) {
  return (await importInventory(ANALYST, { fileName: 'ledger.csv', bytes: Buffer.from(csv), ...rest })).id
}

/** A confirmed notice of these flaws, sent to these units. `say` answers for a unit, or with `null` for the organisation. */
export async function receiveNotice(
  flaws,
  { units = [], inventoryIds = [], notice = {}, due = '2099-01-01' } = {},
) {
  const { id } = await addNotice(ANALYST, {
    fileName: null,
    bytes: Buffer.from(noticeLines().slice(0, 2).join('\n')),
  })
  const named = flaws.map((flaw) => ({ name: `${flaw.product} flaw`, versions: '< 2.0', ...flaw }))
  const { runIds } = await startNotice(ANALYST, id, { notice, flaws: named, inventoryIds })
  for (const runId of runIds) if (runId) await drive(runId)
  if (units.length > 0) await sendNotice(ANALYST, id, { unitIds: units.map((unit) => unit.id), due })
  async function say(unit, byTopic, at = 0, rest = {}) {
    const answers = Object.entries(byTopic).map(([question, values]) => ({
      runId: runIds[at],
      question,
      values,
    }))
    const {
      flaws: [{ error }],
    } = await answerFlaws(ANALYST, id, { unitId: unit?.id, answers, ...rest })
    if (error) throw new Error(error.message.en)
    if (!unit) await drive(runIds[at])
  }
  return { id, runIds, say }
}
