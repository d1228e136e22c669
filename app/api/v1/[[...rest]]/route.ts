import { route } from '@/app/api/_shared/route'
import { AppError } from '@/lib/base/errors'

const noSuchRoute = route<object>(async ({ request }) => {
  throw new AppError('route-not-found', `There is no ${request.method} ${new URL(request.url).pathname}.`)
})

export const GET = noSuchRoute
export const POST = noSuchRoute
export const PUT = noSuchRoute
export const PATCH = noSuchRoute
export const DELETE = noSuchRoute
