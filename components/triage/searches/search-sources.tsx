import type { ComponentType } from 'react'
import { LogDrop } from '@/components/triage/logs/log-drop'
import type { SearchTopic } from '@/lib/evidence/searches/model'
import type { SearchView } from '@/lib/triage/cases/search-view'
import type { Host } from '@/lib/triage/rules/case'
import { DeviceSearches } from './device-searches'

export interface SearchSourceProps {
  /** It has the part's `runId` and `unitId`, and the searches so far. */
  view: SearchView
  topic: SearchTopic
  /** The part's rows. */
  hosts: Host[]
  /** `/api/v1/answer/TOKEN` on a link's page, and `null` for an analyst who is signed in. */
  linkUrl: string | null
}

/**
 * The ways to add a search, shown under a question's searches to whoever may. Each draws nothing where it
 * does not apply, and refreshes the page once its search is stored.
 */
export const SEARCH_SOURCES: Record<string, ComponentType<SearchSourceProps>> = {
  devices: DeviceSearches,
  logs: LogDrop,
}
