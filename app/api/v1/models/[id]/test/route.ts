import { route } from '@/app/api/_shared/route'
import { testModel } from '@/lib/platform/models/probe'

export const POST = route(({ actor, params }) => testModel(actor, params.id))
