import { isAppError } from '@/lib/base/errors'
import { failedSearch, searchDevice } from '@/lib/evidence/connectors/operations'
import type { Search, SearchRequest, SearchTopic } from '@/lib/evidence/searches/model'
import { type ConnectedTool, openTool } from './access'

/** Credentials that no longer open make a failed search, as a device that is down does. */
export function askTool(
  tool: ConnectedTool,
  topic: SearchTopic,
  request: SearchRequest,
  signal: AbortSignal,
): Promise<Search> {
  return openTool(tool).then(
    (access) => searchDevice(access, topic, request, { signal }),
    (error: unknown) => {
      if (!isAppError(error)) throw error
      return failedSearch({ ...tool, type: tool.connection.type }, topic, request, error.phrase)
    },
  )
}
