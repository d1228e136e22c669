import type { ContentBlock, ReadResourceResult, ResourceTemplate } from '@modelcontextprotocol/sdk/types.js'
import { AppError } from '@/lib/base/errors'
import type { Language } from '@/lib/base/language'
import { editionFile } from '@/lib/report/editions/view'
import { getReportFile, type ReportFile, renderCurrent } from '@/lib/report/files/reports'

const mimeType = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document'
const ADDRESS =
  /^paicha:\/\/(?:reports\/([\w-]+)|editions\/([\w-]+)\/file|runs\/([\w-]+)\/report(?:\?lang=(zh|en))?)$/

export const REPORT_TEMPLATES: ResourceTemplate[] = [
  { name: 'report', description: 'A stored report.', uriTemplate: 'paicha://reports/{id}', mimeType },
  { name: 'edition', description: 'An edition.', uriTemplate: 'paicha://editions/{id}/file', mimeType },
  {
    name: 'current-report',
    description: 'The report of a triage as it stands. lang is zh or en.',
    uriTemplate: 'paicha://runs/{id}/report{?lang}',
    mimeType,
  },
]

/** The same file as a resource, for a client that cannot send its token to a link. */
export function reportResource({ fileName, url }: { fileName: string; url: string }): ContentBlock {
  return { type: 'resource_link', name: fileName, mimeType, uri: url.replace(/^.*\/api\/v1\//, 'paicha://') }
}

export async function readReport(uri: string): Promise<ReadResourceResult> {
  const { bytes } = await fileAt(uri)
  return { contents: [{ uri, mimeType, blob: Buffer.from(bytes).toString('base64') }] }
}

async function fileAt(uri: string): Promise<ReportFile> {
  const [, reportId, editionId, runId, language = 'zh'] = ADDRESS.exec(uri) ?? []
  if (reportId) return getReportFile(reportId)
  if (editionId) return editionFile(editionId)
  if (runId) return renderCurrent(runId, language as Language)
  throw new AppError('resource-not-found', {
    en: `There is no resource “${uri}”.`,
    zh: `资源“${uri}”不存在。`,
  })
}
