from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language

from annotator.views import accounts, dashboard, health, jobs, members, projects
from annotator.views.changes.log import changes

in_project = [
    path("", dashboard.dashboard, name="dashboard"),
    path("jobs/", jobs.jobs, name="jobs"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="cancel_job"),
    path("members/", members.members, name="members"),
    path("members/<int:member_id>/remove/", members.remove, name="remove_member"),
    path("settings/", projects.settings, name="settings"),
    path("delete/", projects.delete, name="delete_project"),
    path("changes/", changes, name="changes"),
]

site_wide = [
    path("", projects.projects, name="projects"),
    path("new/", projects.new_project, name="new_project"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign_in"),
    path("sign-out/", login_not_required(auth.LogoutView.as_view()), name="sign_out"),
    path("welcome/<token>/", accounts.welcome, name="welcome"),
    path("password/<uidb64>/<token>/", accounts.SetPassword.as_view(), name="set_password"),
    path("account/", accounts.ChangePassword.as_view(), name="change_password"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/<int:user_id>/", accounts.change_account, name="change_account"),
    path("health/", health.health, name="health"),
    path("language/", login_not_required(set_language), name="set_language"),
]
