import { OPENAPI_FILE } from '@/lib/ops/cli/serve/routes'
import { apiPage } from './api-page'
import { openApiDocument, readReplySchemas } from './openapi'

/** The text of each generated file, by its path from the repository's root. */
export async function generatePages(): Promise<Record<string, string>> {
  const replies = readReplySchemas()
  return {
    [OPENAPI_FILE]: `${JSON.stringify(openApiDocument(replies), null, 1)}\n`,
    'docs/reference/api.md': apiPage(replies),
  }
}
