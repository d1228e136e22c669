-- CreateEnum
CREATE TYPE "RunPurpose" AS ENUM ('real', 'test', 'trial');

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "purpose" "RunPurpose" NOT NULL DEFAULT 'real';

-- AlterTable
ALTER TABLE "Workflow" ADD COLUMN     "archived" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "cardJson" TEXT,
ADD COLUMN     "searchText" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "WorkflowRevision" ADD COLUMN     "authorKey" TEXT,
ADD COLUMN     "editId" TEXT,
ADD COLUMN     "footprintJson" TEXT,
ADD COLUMN     "opsJson" TEXT,
ADD COLUMN     "replayJson" TEXT,
ADD COLUMN     "summaryJson" TEXT,
ALTER COLUMN "definitionJson" DROP NOT NULL;

-- CreateTable
CREATE TABLE "EditHold" (
    "token" TEXT NOT NULL,
    "workflowId" TEXT NOT NULL,
    "authorKey" TEXT NOT NULL,
    "opsSha256" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "clashing" INTEGER[],
    "writtenRevision" INTEGER,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "EditHold_pkey" PRIMARY KEY ("token")
);

-- CreateIndex
CREATE INDEX "EditHold_workflowId_authorKey_idx" ON "EditHold"("workflowId", "authorKey");

-- CreateIndex
CREATE INDEX "EditHold_expiresAt_idx" ON "EditHold"("expiresAt");

-- CreateIndex
CREATE INDEX "Run_purpose_createdAt_idx" ON "Run"("purpose", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "WorkflowRevision_workflowId_authorKey_editId_key" ON "WorkflowRevision"("workflowId", "authorKey", "editId");

-- AddForeignKey
ALTER TABLE "EditHold" ADD CONSTRAINT "EditHold_workflowId_fkey" FOREIGN KEY ("workflowId") REFERENCES "Workflow"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
