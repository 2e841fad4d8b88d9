import sys

from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()
# After each statement, the thread that holds a project's lock waits this long for the interpreter.
sys.setswitchinterval(0.0005)
