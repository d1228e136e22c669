import type { Phrase } from '@/lib/base/language'
import type { Listing } from '@/lib/evidence/inventory/listing'
import type { Aliases, Hit, Search, SearchRequest, SearchTopic } from '@/lib/evidence/searches/model'
import type { Device } from './device'

/** One box of the admin's form. */
export interface ConnectorField {
  key: string
  label: Phrase
  hint?: Phrase
  /** What a new form holds. */
  initial?: string
  optional?: boolean
  choices?: [value: string, label: Phrase][]
}

/** What a search has established so far. If it then throws, this much is kept, and it is not whole. */
export interface Progress
  extends Pick<Search, 'reads' | 'namesNoFlaws' | 'sought' | 'notRun' | 'covered' | 'silences' | 'hosts'> {
  add(hit: Hit, aliases?: Aliases): void
}

/**
 * One kind of device. It only reads. An operation returns once it has read everything, and throws on an
 * error, on a reply of another shape and on a list that was cut, so that none of them passes for "none".
 */
export interface Connector {
  name: Phrase
  /** What the form proposes, for the questions’ guidance. */
  kind: 'ndr' | 'waf' | 'edr' | 'siem'
  exampleAddress: string
  /** These are sealed, and never shown again. */
  credentials: ConnectorField[]
  options: ConnectorField[]
  /** It was written from documents and other clients, and has met no real device. */
  isUntried: boolean
  /** The device says of each attack whether it worked. */
  marksSuccess: boolean
  /** Makes the requests that show that the credentials and options are right. */
  test(device: Device): Promise<void>
  searches: Partial<
    Record<SearchTopic, (device: Device, request: SearchRequest, progress: Progress) => Promise<void>>
  >
  /** Adds the software on its hosts. Given `product`, it may leave out whatever is named otherwise. */
  listSoftware?(device: Device, listing: Listing, product?: string): Promise<void>
}
