import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import { checkInventory } from '@/lib/evidence/inventory/check-inventory'
import { getInventory, listInventories } from '@/lib/evidence/inventory/inventories'
import type { MatchStatus } from '@/lib/evidence/model/component'
import { describeRanges } from '@/lib/evidence/model/describe-ranges'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import { LOOK_UP_TOOL } from '@/lib/triage/tools/triage-tools'
import { type AgentTool, defineAgentTool } from './agent-tool'
import { bounded, pageArg, pageOf, paging } from './compact'

const WORST_FIRST: MatchStatus[] = ['affected', 'unknown', 'not_affected']

function briefIntelligence({
  id,
  record,
  kev,
  epss,
  sources,
  aliases,
  disagreements,
}: Intelligence): JsonObject {
  const products = record?.products.map((product) => ({
    product: [product.vendor, product.name].filter(Boolean).join(' '),
    affected: describeRanges(product, 'en'),
    fixedIn: product.fixedIn.length > 0 ? product.fixedIn : 'not stated',
  }))
  return {
    id,
    aliases,
    record: record
      ? {
          state: record.state,
          origin: record.origin,
          title: record.title,
          description: bounded(record.description ?? record.rejectedReason),
          publishedAt: record.publishedAt,
          cvss: record.scores[0] ?? 'unknown: no source scores it',
          weaknesses: record.weaknesses,
          products: products?.length
            ? bounded(products)
            : 'unknown: the record lists none, which rules nothing out',
          references: bounded(record.references, 1_000),
          ...(record.notesExploitation && { exploitation: 'The record notes that it is being exploited.' }),
        }
      : 'unknown: no record was found. That does not mean that the flaw does not exist, or that anything is safe.',
    knownExploited:
      kev === null
        ? 'unknown: the KEV catalog cannot tell'
        : kev
          ? 'yes: it is in the KEV catalog'
          : 'not in the KEV catalog, which does not prove that it is unexploited',
    epss: epss ?? 'unknown',
    disagreements: disagreements?.map(({ phrase }) => phrase.en),
    sources: sources.map(({ source, status, date, detail }) => ({
      source,
      status,
      date,
      detail: detail?.en,
    })),
  }
}

export const INTEL_TOOLS: AgentTool[] = [
  defineAgentTool({
    name: LOOK_UP_TOOL.name,
    description: `${LOOK_UP_TOOL.description.en} Takes a CVE, GHSA, CNVD or similar id. It says nothing about this organisation’s hosts.`,
    role: 'viewer',
    readOnly: true,
    openWorld: true,
    args: LOOK_UP_TOOL.args,
    run: async (args) => briefIntelligence(await LOOK_UP_TOOL.run(args)),
  }),
  defineAgentTool({
    name: 'inventory.list',
    description: 'Lists the asset inventories.',
    role: 'viewer',
    readOnly: true,
    args: z.object({ page: pageArg }),
    async run({ page }) {
      const all = await listInventories()
      return {
        inventories: pageOf(all, page).map(
          ({ id, name, hosts, components, unread, takenAt, uploadedAt }) => ({
            ...{ id, name, hosts, components, takenAt, uploadedAt },
            unreadRows: unread,
          }),
        ),
        ...(all.length === 0 && { note: 'There is no inventory, so what is installed is unknown.' }),
        ...paging(all.length, page),
      }
    },
  }),
  defineAgentTool({
    name: 'inventory.match',
    description:
      'Compares one inventory with one vulnerability, without starting a triage. No match is not "not affected": only a triage gives a verdict.',
    role: 'viewer',
    readOnly: true,
    openWorld: true,
    args: z.object({ inventoryId: z.string(), vulnerability_id: z.string(), page: pageArg }),
    async run({ inventoryId, vulnerability_id: id, page }) {
      const { vulnerability, matches, caveat, unread } = await checkInventory(inventoryId, id)
      const { warnings } = await getInventory(inventoryId)
      const groups = WORST_FIRST.map((status) => matches.filter((match) => match.status === status))
      return {
        vulnerability,
        meaning:
          matches.length === 0
            ? 'Nothing in this inventory matched, so whether any host is affected is still unknown. The software may be missing from it, go by another name, or be built into something else.'
            : 'Each status is about one listed component. "unknown" may be affected, and whatever is not listed is not ruled out.',
        caveats: [...(caveat ? [caveat] : []), ...warnings].map(({ en }) => en),
        unreadRows: unread,
        counts: Object.fromEntries(WORST_FIRST.map((status, index) => [status, groups[index]?.length])),
        matches: pageOf(groups.flat(), page).map(({ host, product, version, status, reason }) => ({
          ...{ host, product, version, status },
          reason: reason.en,
        })),
        ...paging(matches.length, page),
      }
    },
  }),
]
