"""Solutions for 30 of MobileGym's cross-app tasks: taskkit validate --solutions solutions.py"""

from counterparts import by_program
from crossapp import commerce, work

VERSION = 1

SOLUTIONS = {
    "crossapp_commerce.AlipayBalanceToWechat": by_program,
    "crossapp_commerce.AlipayLargestExpenseToMoments": by_program,
    "crossapp_commerce.AlipayLargestExpenseToNotes": by_program,
    "crossapp_commerce.AlipayYearCompareTopExpenseToWechat": by_program,
    "crossapp_commerce.FinancialReportToNotes": by_program,
    "crossapp_commerce.MonthCompareThenExplainToNote": by_program,
    "crossapp_commerce.Top3ExpenseSummaryToWechat": by_program,
    "crossapp_content.DailyLogToMoments": by_program,
    "crossapp_content.ReadingPlanToNotes": by_program,
    "crossapp_content.SpotifyNowPlayingToWechat": by_program,
    "crossapp_content.WechatReadingShareBookList": by_program,
    "crossapp_content.WechatReadingStatsToWechat": by_program,
    "crossapp_life.WeatherFirstNonRainyToCalendarAndSms": by_program,
    "crossapp_life.WeatherFirstSunnyDayCalendarAlarm": by_program,
    "crossapp_life.WeatherRainBranchNotify": by_program,
    "crossapp_work.CalendarEarliestToAlarm": by_program,
    "crossapp_work.ExistingMeetingToCalendar": by_program,
    "crossapp_work.FullMeetingConflictCheckBroadcast": by_program,
    "crossapp_work.MeetingFullFlowToWechat": by_program,
    "crossapp_work.MeetingMultiChannelNotify": by_program,
    "crossapp_work.MeetingReminderToNotes": by_program,
    "crossapp_work.ScheduleReleaseMeetingAndNotifyViaNotesWechatSms": by_program,
    "crossapp_work.SmsAndCalendarOnDate": by_program,
    "crossapp_work.TencentMeetingKeywordLongestParticipationToNotes": by_program,
    "crossapp_work.TencentMeetingLongestPlannedToWechat": by_program,
    "crossapp_work.WeatherConditionalCancelMeeting": by_program,
    "crossapp_commerce.AlipayThankTopIncomeTransfer": commerce.thank_for_largest_transfer,
    "crossapp_work.CountCurrentLogErrorsToWechat": work.count_log_errors,
    "crossapp_work.InspectionReportToWechat": work.report_open_faults,
    "crossapp_work.OrganizePdfReportsToWechat": work.gather_reports,
}
