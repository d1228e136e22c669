import { AppError } from '@/lib/base/errors'
import { jsonEqual } from '@/lib/base/json'
import { instantOf, wallClock } from '@/lib/base/time'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { isCveId } from '@/lib/evidence/model/ids'
import { NO_FACTS, type TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Triage } from '@/lib/platform/db/generated/client'
import { lockRun, requireActive } from '@/lib/platform/db/lock-run'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { type Host, NO_NOTICE, type Notice } from '@/lib/triage/rules/case'
import { readFacts, readHostTable, readNotice } from '@/lib/triage/rules/entered'
import { readHosts } from '@/lib/triage/rules/host-input/read-hosts'
import { checkHostCount, mergeHosts, pickCells } from '@/lib/triage/rules/hosts/host-table'
import { withListedPackages } from '@/lib/triage/rules/hosts/listed-packages'
import { withMatchesKept } from '@/lib/triage/rules/hosts/overrule'
import { carryOver } from './carry-over'
import { storedTriage } from './columns'
import { compareAgain } from './compare'
import { followUp } from './follow-up'
import { loadCase } from './load-case'
import { markChanged, requireAmendable, type Table, weighTable, writeTable } from './parts'
import { change } from './write-case'

/** The engine acts for whoever started the run, who had to be an analyst. */
export const WORKFLOW: Actor = { ...ENGINE, email: null, role: 'analyst' }

/** Gives a run its triage and returns the id. Repeating it changes nothing. */
export async function openCase(
  runId: string,
  subject: { id: string | null; name: string | null },
  typed: TypedFacts = NO_FACTS,
): Promise<string> {
  const timeZone = await getTimeZone()
  return db().$transaction(async (tx) => {
    requireActive(await lockRun(tx, runId))
    const existing = await tx.triage.findUnique({ where: { runId } })
    if (existing) return existing.vulnerabilityId
    const { serial } = await tx.triage.create({
      data: {
        runId,
        vulnerabilityId: subject.id ?? '',
        noticeJson: storedTriage.notice.write(NO_NOTICE),
        factsJson: storedTriage.facts.write({ ...typed, name: typed.name ?? subject.name }),
        hostsJson: '[]',
      },
    })
    const vulnerabilityId = subject.id ?? nameLocalFlaw(serial, timeZone)
    if (!subject.id) await tx.triage.update({ where: { runId }, data: { vulnerabilityId } })
    await audit(tx, ENGINE, 'triage.opened', runId, { vulnerabilityId })
    return vulnerabilityId
  })
}

export function nameLocalFlaw(serial: number, timeZone: string): string {
  return `LOCAL-${wallClock(new Date(), timeZone).slice(0, 4)}-${String(serial).padStart(4, '0')}`
}

/** Gives a run the triage of an earlier one, with its facts, hosts, units and incidents but no other answer. */
export async function reopenCase(runId: string, earlierRunId: string): Promise<string> {
  const { id, facts, hosts, comparison } = await loadCase(earlierRunId)
  return db().$transaction(async (tx) => {
    requireActive(await lockRun(tx, runId))
    const { count } = await tx.triage.createMany({
      data: {
        runId,
        earlierRunId,
        vulnerabilityId: id,
        noticeJson: storedTriage.notice.write(NO_NOTICE),
        factsJson: storedTriage.facts.write(facts),
        hostsJson: storedTriage.hosts.write(hosts),
        // The match step chooses the inventories anew.
        comparisonJson:
          comparison && storedTriage.comparison.write({ ...comparison, latestIds: [], proposals: [] }),
      },
      skipDuplicates: true,
    })
    if (count === 0) return id
    await audit(tx, ENGINE, 'triage.opened', runId, { vulnerabilityId: id, earlierRunId })
    await carryOver(tx, earlierRunId, runId)
    return id
  })
}

export async function setNotice(actor: Actor, runId: string, input: unknown): Promise<Notice> {
  requireRole(actor, 'analyst')
  const notice = readNotice(input)
  const deadline = notice.deadline ? instantOf(notice.deadline, await getTimeZone()) : null
  await change(actor, runId, 'triage.notice-set', notice, () => ({
    noticeJson: storedTriage.notice.write(notice),
    deadline,
  }))
  return notice
}

export async function setFacts(actor: Actor, runId: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const before = await loadCase(runId)
  const facts = readFacts(input, before.facts)
  if (facts.alias && isCveId(before.id)) {
    throw new AppError('invalid-facts', {
      en: `This triage already has the CVE id ${before.id}. Start another for ${facts.alias}.`,
      zh: `本次排查已有 CVE 编号 ${before.id}。请为 ${facts.alias} 另建排查。`,
    })
  }
  const intelligence = facts.alias === before.facts.alias ? null : await lookUp(facts.alias ?? before.id)
  const settled = before.facts.unread?.filter((each) => !facts.unread?.includes(each)).map(({ text }) => text)
  await change(actor, runId, 'triage.facts-set', { ...facts, unread: undefined, settled }, (stored) => {
    if (aliasOf(stored) !== before.facts.alias) {
      throw new AppError('alias-changed', {
        en: 'Someone changed the CVE id of this triage just now, so your edit was not saved.',
        zh: '本次排查关联的 CVE 编号刚被他人修改，您的修改尚未保存。',
      })
    }
    return {
      factsJson: storedTriage.facts.write(readFacts(input, storedTriage.facts.read(stored.factsJson))),
      ...(intelligence && { intelligenceJson: storedTriage.intelligence.write(intelligence) }),
    }
  })
  await compareAgain(actor, runId)
}

/** Asks the sources and pins what they say to the triage. */
export async function refreshIntelligence(actor: Actor, runId: string): Promise<Intelligence> {
  requireRole(actor, 'analyst')
  const { id, facts } = await loadCase(runId)
  const intelligence = await lookUp(facts.alias ?? id)
  await change(actor, runId, 'triage.looked-up', intelligence.sources, (stored) =>
    // An alias that was attached meanwhile came with its own intelligence, which must stay.
    aliasOf(stored) === facts.alias
      ? { intelligenceJson: storedTriage.intelligence.write(intelligence) }
      : {},
  )
  await compareAgain(actor, runId)
  return intelligence
}

export interface TableChoice {
  /** A unit's table, and not the organisation's own. */
  unitId?: string | null
  /** Also if the run has succeeded. */
  late?: boolean
}

/** Replaces a host table, unless it has changed since `baseVersion`. Returns the new version. */
export async function setHosts(
  actor: Actor,
  runId: string,
  input: unknown,
  baseVersion: number,
  choice: TableChoice = {},
): Promise<number> {
  requireRole(actor, 'analyst')
  if (Array.isArray(input)) checkHostCount(input)
  const hosts = readHostTable(input)
  return replaceTable(actor, runId, baseVersion, choice, (before) => withMatchesKept(before.hosts, hosts))
}

/** Adds rows that were pasted, and updates those that the table has. A host's packages are judged here. */
export async function addHosts(
  actor: Actor,
  runId: string,
  input: unknown,
  baseVersion: number,
  choice: TableChoice = {},
): Promise<number> {
  requireRole(actor, 'analyst')
  const given = { rows: readHosts(input) }
  return replaceTable(actor, runId, baseVersion, choice, ({ hosts, judge }) =>
    mergeHosts(hosts, withListedPackages(given, judge).rows),
  )
}

async function replaceTable(
  actor: Actor,
  runId: string,
  baseVersion: number,
  { unitId = null, late = unitId !== null }: TableChoice,
  edit: (before: Table) => Host[],
): Promise<number> {
  await db().$transaction(async (tx) => {
    requireAmendable(await lockRun(tx, runId), late)
    const part = { runId, unitId }
    const before = await weighTable(tx, part)
    if (before.version !== baseVersion) {
      throw new AppError('hosts-changed', {
        en: 'The host table changed while you were editing it, so your edit was not saved.',
        zh: '编辑期间主机表已被更新，您的修改尚未保存。',
      })
    }
    const after = edit(before)
    await writeTable(tx, part, after)
    const hosts = after.map(pickCells)
    if (unitId === null) await audit(tx, actor, 'triage.hosts-set', runId, hosts)
    else await audit(tx, actor, 'unit.hosts-set', runId, { unitId, hosts })
    await followUp(tx, part)
    if (!jsonEqual(before.hosts, (await weighTable(tx, part)).hosts)) await markChanged(tx, runId)
  })
  return baseVersion + 1
}

function aliasOf({ factsJson }: Triage): string | null {
  return storedTriage.facts.read(factsJson).alias
}
