import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { askWindow } from '@/lib/platform/models/probe'

export const POST = route<object>(async ({ actor, request }) => askWindow(actor, await jsonBody(request)))
