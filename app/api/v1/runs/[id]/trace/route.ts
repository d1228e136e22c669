import { Readable } from 'node:stream'
import { download } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { exportTrace } from '@/lib/report/runs/trace'

export const GET = route(async ({ actor, params }) => {
  const { fileName, pieces } = await exportTrace(params.id, actor)
  const bytes = Readable.toWeb(Readable.from(pieces, { objectMode: false })) as ReadableStream<Uint8Array>
  return download({ fileName, bytes }, 'application/json')
})
