import type { Phrase } from '@/lib/base/language'
import { Listing } from '@/lib/evidence/inventory/listing'
import { HitCollector } from '@/lib/evidence/searches/collect-hits'
import {
  SEARCH_TOPICS,
  type Search,
  type SearchRequest,
  type SearchTopic,
} from '@/lib/evidence/searches/model'
import type { Progress } from './connector'
import { Device, type DeviceAccess, deviceFailed, type Patience } from './device'
import { CONNECTORS, type ConnectorType } from './list'

// The only ways to call a connector. Whatever leaves here has had the credentials taken out.

export interface Connected extends DeviceAccess {
  type: ConnectorType
}

const TEST_SECONDS = 20

export function topicsOf(type: ConnectorType): SearchTopic[] {
  return SEARCH_TOPICS.filter((topic) => CONNECTORS[type].searches[topic])
}

/** Throws why it does not work. */
export async function testDevice(access: Connected): Promise<void> {
  const device = new Device(access, { seconds: TEST_SECONDS })
  await CONNECTORS[access.type].test(device).catch((error) => Promise.reject(device.maskError(error)))
}

/** A failure is a search too, so this throws only once `signal` has aborted. */
export async function searchDevice(
  access: Connected,
  topic: SearchTopic,
  request: SearchRequest,
  patience: Patience = {},
): Promise<Search> {
  const [device, collector] = [new Device(access, patience), new HitCollector(request.timeZone)]
  const mask = (text: string | null): string | null => text && device.maskText(text)
  const blank = blankSearch(access, topic, request)
  const progress: Progress = {
    ...{ reads: blank.reads, sought: [], notRun: [], covered: null, hosts: [] },
    add: (hit, aliases = []) =>
      collector.add(
        {
          ...hit,
          ...{ source: mask(hit.source), target: mask(hit.target), request: mask(hit.request) },
          rule: device.maskText(hit.rule),
        },
        aliases.map((name) => mask(name ?? null)),
      ),
  }
  let reason: Phrase | null = null
  try {
    const search = CONNECTORS[access.type].searches[topic]
    if (!search) throw notOffered()
    await search(device, request, progress)
  } catch (error) {
    patience.signal?.throwIfAborted()
    reason = clauseOf(device.maskError(error).phrase)
  }
  const [{ add: _, ...established }, found] = [progress, collector.result()]
  const outcome = !reason ? 'whole' : found.total > 0 ? 'partial' : 'failed'
  return { ...blank, ...established, ...found, outcome, reason }
}

/** For a device that could not even be asked. */
export function failedSearch(
  device: Pick<Connected, 'id' | 'name' | 'type'>,
  topic: SearchTopic,
  request: SearchRequest,
  why: Phrase,
): Search {
  return { ...blankSearch(device, topic, request), reason: clauseOf(why) }
}

function blankSearch(
  { id, name, type }: Pick<Connected, 'id' | 'name' | 'type'>,
  topic: SearchTopic,
  { period, timeZone }: SearchRequest,
): Search {
  return {
    topic,
    searcher: { kind: 'connector', key: id, name },
    reads: topic === 'exposure' ? 'assets' : 'alerts',
    marksSuccess: CONNECTORS[type].marksSuccess,
    ...{ sought: [], notRun: [], asked: period, covered: null, hosts: [], file: null },
    ...{ outcome: 'failed', reason: null },
    ...new HitCollector(timeZone).result(),
  }
}

/** All of it or an error. With `product`, only software that has this text in its name. */
export async function listSoftware(
  access: Connected,
  patience: Patience,
  product?: string,
): Promise<Listing> {
  const [device, listing] = [new Device(access, patience), new Listing(access.name)]
  try {
    const list = CONNECTORS[access.type].listSoftware
    if (!list) throw notOffered()
    listing.noteTime(new Date().toISOString())
    await list(device, listing, product)
    return listing
  } catch (error) {
    throw device.maskError(error)
  }
}

function notOffered(): Error {
  return deviceFailed({ en: 'This kind of device cannot tell.', zh: '此类设备无法提供该信息。' })
}

function clauseOf({ en, zh }: Phrase): Phrase {
  return { en: en.replace(/^The /, 'the ').replace(/\.$/, ''), zh: zh.replace(/。$/, '') }
}
