from django.apps import AppConfig


class ReportConfig(AppConfig):
    name = "tournaments.report"

    def ready(self) -> None:
        from common import jobs
        from tournaments.report.models import REPORT

        jobs.KINDS[REPORT] = jobs.Kind("tournaments.report.reports.step", about=jobs.About("report.Report", "summary"))
