import { route } from '@/app/api/_shared/route'
import { publishWorkflow } from '@/lib/library/workflows'

export const POST = route(({ actor, params }) => publishWorkflow(actor, params.id))
