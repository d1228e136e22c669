import { OPENAPI_FILE } from '@/lib/ops/cli/serve/routes'
import { installPlugins } from '@/lib/ops/plugins'
import { apiPage } from './api-page'
import { openApiDocument, readReplySchemas } from './openapi'
import { commandsPage, flocksPage, nodesPage, sourcesPage, toolsPage } from './product-pages'

/** The text of each generated file, by its path from the repository's root. */
export async function generatePages(): Promise<Record<string, string>> {
  installPlugins()
  const replies = readReplySchemas()
  return {
    [OPENAPI_FILE]: `${JSON.stringify(openApiDocument(replies), null, 1)}\n`,
    'docs/reference/api.md': apiPage(replies),
    'docs/reference/cli.md': commandsPage(),
    'docs/reference/nodes.md': nodesPage(),
    'docs/reference/tools.md': toolsPage(),
    'docs/reference/sources.md': sourcesPage(),
    'docs/reference/flocks.md': flocksPage(),
  }
}
