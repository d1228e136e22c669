-- AlterTable
ALTER TABLE "AnswerLink" ADD COLUMN     "noticeId" TEXT,
ALTER COLUMN "runId" DROP NOT NULL;

-- CreateTable
CREATE TABLE "HeldAnswer" (
    "runId" TEXT NOT NULL,
    "nodeId" TEXT NOT NULL,
    "valuesJson" TEXT NOT NULL,
    "authorId" TEXT,
    "authorName" TEXT NOT NULL,
    "refusalJson" TEXT,

    CONSTRAINT "HeldAnswer_pkey" PRIMARY KEY ("runId","nodeId")
);

-- CreateTable
CREATE TABLE "NoticeUnit" (
    "noticeId" TEXT NOT NULL,
    "unitId" TEXT NOT NULL,
    "sentAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "respondentName" TEXT,
    "respondentPhone" TEXT,

    CONSTRAINT "NoticeUnit_pkey" PRIMARY KEY ("noticeId","unitId")
);

-- CreateIndex
CREATE INDEX "NoticeUnit_unitId_idx" ON "NoticeUnit"("unitId");

-- CreateIndex
CREATE INDEX "AnswerLink_noticeId_idx" ON "AnswerLink"("noticeId");

-- CreateIndex
CREATE INDEX "Question_runId_unitId_idx" ON "Question"("runId", "unitId");

-- CreateIndex
CREATE INDEX "Triage_earlierRunId_idx" ON "Triage"("earlierRunId");

-- AddForeignKey
ALTER TABLE "HeldAnswer" ADD CONSTRAINT "HeldAnswer_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AnswerLink" ADD CONSTRAINT "AnswerLink_noticeId_fkey" FOREIGN KEY ("noticeId") REFERENCES "Notice"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "NoticeUnit" ADD CONSTRAINT "NoticeUnit_noticeId_fkey" FOREIGN KEY ("noticeId") REFERENCES "Notice"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "NoticeUnit" ADD CONSTRAINT "NoticeUnit_unitId_fkey" FOREIGN KEY ("unitId") REFERENCES "Unit"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
