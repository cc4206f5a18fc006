from django.contrib.admin.apps import AdminConfig


class BelfryAdminConfig(AdminConfig):
    default_site = "operations.dashboard.BelfryAdminSite"
