import sys

from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()

from annotator.actions.turns import serve_people  # noqa: E402  # Django is set up by now

serve_people()
# After each statement, the thread that holds a project's lock waits this long for the interpreter.
sys.setswitchinterval(0.0005)
