"""What runs inside wsadmin. WebSphere 8.5.5 has Jython 2.1, which lacks True, False, json, conditional expressions,
nested scopes and `in` for substrings, and whose Java exceptions only a bare except catches. The scripts decide nothing:
they carry out REQUEST, and print one marked line of JSON for each result."""

from __future__ import annotations

MARK = "tiertune-wsadmin:"

_COMMON = r"""
import sys

def quoted(value):
    if value is None:
        return 'null'
    parts = []
    for char in '%s' % (value,):
        if 32 <= ord(char) < 127 and char != '"' and char != '\\':
            parts.append(char)
        else:
            parts.append('\\' + 'u%04x' % ord(char))
    return '"' + ''.join(parts) + '"'

def say(*fields):
    sys.stdout.write('\ntiertune-wsadmin:[' + ','.join(map(quoted, fields)) + ']\n')

def problem():
    return '%s' % (sys.exc_info()[1],)

def lines(text):
    return [line.strip() for line in (text or '').split('\n') if line.strip()]

def shown(config_id, attribute):
    value = AdminConfig.showAttribute(config_id, attribute)
    # Text with blanks may come back in brackets.
    if value and value[:1] == '[' and value[-1:] == ']' and value.find(' ') > 0:
        return value[1:-1]
    return value

say('begun')
"""

READ = (
    _COMMON
    + r"""
def show(config_id, attributes):
    for attribute in attributes:
        try:
            say('config', config_id, attribute, shown(config_id, attribute))
        except:
            say('config-error', config_id, attribute, problem())

def show_properties(config_id, kind, names):
    try:
        for child in lines(AdminConfig.list(kind, config_id)):
            name = shown(child, 'name')
            if name in names:
                say('property', config_id, name, shown(child, 'value') or '')
        say('properties', config_id)
    except:
        say('config-error', config_id, '', problem())

def ask(query, wanted):
    for bean in lines(AdminControl.queryNames(query)):
        for label, fragment, attributes in wanted:
            if (bean.replace('"', '').replace(':', ',', 1) + ',').find(fragment + ',') >= 0:
                for attribute in attributes:
                    try:
                        say('mbean', label, attribute, AdminControl.getAttribute(bean, attribute))
                    except:
                        say('mbean-error', label, attribute, problem())

for kind in REQUEST['schemas']:
    for line in lines(AdminConfig.attributes(kind)):
        say('attribute', kind, line.split()[0])
for config_id, attributes in REQUEST['objects']:
    show(config_id, attributes)
for config_id, kind, names in REQUEST['properties']:
    show_properties(config_id, kind, names)
for kind, attributes in REQUEST['types']:
    for config_id in lines(AdminConfig.list(kind)):
        say('listed', kind, config_id)
        show(config_id, attributes)
for query, wanted in REQUEST['mbeans']:
    ask(query, wanted)
say('done')
"""
)

WRITE = (
    _COMMON
    + r"""
def put(config_id, attribute, value):
    if value is None:
        AdminConfig.unsetAttributes(config_id, [attribute])
        return
    if value.find(',') >= 0 and value.find('"') < 0:
        # IBM asks for the string syntax where a value holds a comma.
        AdminConfig.modify(config_id, '[[%s "%s"]]' % (attribute, value))
    else:
        AdminConfig.modify(config_id, [[attribute, value]])
    if (shown(config_id, attribute) or '') != value:
        raise ValueError('%s did not keep the value given' % attribute)

def put_property(parent, kind, name, value, others):
    found = [child for child in lines(AdminConfig.list(kind, parent)) if shown(child, 'name') == name]
    if not found and value is not None:
        found = [AdminConfig.create(kind, parent, [['name', name]] + others)]
    for child in found:
        if value is None:
            AdminConfig.remove(child)
        else:
            put(child, 'value', value)

def words(text):
    found, word, inside = [], '', 0
    for char in text + ' ':
        if char == '"':
            inside = not inside
        if inside or char.strip():
            word = word + char
        elif word:
            found.append(word)
            word = ''
    if inside:
        raise ValueError('genericJvmArguments has a quotation mark that is never closed')
    return found

def put_arguments(config_id, openings, new):
    # Merged here, with the master copy, so that no argument of the owner's is lost.
    before = words(shown(config_id, 'genericJvmArguments') or '')
    after, pending = [], new
    for word in before:
        if [opening for opening in openings if (word.replace('"', '') + ' ').startswith(opening)]:
            after, pending = after + pending, []
        else:
            after.append(word)
    if after + pending != before:
        put(config_id, 'genericJvmArguments', ' '.join(after + pending))

def synchroniser():
    bean = AdminControl.completeObjectName('type=NodeSync,node=%s,*' % REQUEST['node'])
    if not bean:
        raise ValueError('the node agent of %s is not running, so no change would reach it' % REQUEST['node'])
    return bean

def change():
    subject = 'the cell'
    try:
        if REQUEST['node']:
            synchroniser()
        for subject, action, arguments in REQUEST['steps']:
            {'attribute': put, 'property': put_property, 'arguments': put_arguments}[action](*arguments)
    except:
        reason = problem()
        AdminConfig.reset()
        say('discarded', subject, reason)
        return
    say('saving')
    if REQUEST['steps']:
        AdminConfig.save()
    if REQUEST['node'] and AdminControl.invoke(synchroniser(), 'sync') != 'true':
        raise ValueError('the change was saved, but %s could not be synchronised' % REQUEST['node'])
    say('done')

try:
    change()
except:
    say('failed', problem())
"""
)
