import { route } from '@/app/api/_shared/route'
import { currentTools } from '@/lib/engine/tools/setup'

export const GET = route<object>(async ({ actor }) => ({ tools: await currentTools(actor) }))
